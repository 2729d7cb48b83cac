name: Test and build
on: [push, pull_request]
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: scripts/setup # for Qt's system libraries
      - if: runner.os == 'Windows'
        run: choco install nsis --no-progress
      - run: python -m pip install -c constraints.txt -e ".[test,installer]"
      - run: python -m pytest
      - run: python -m scripts.installer.build
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/
