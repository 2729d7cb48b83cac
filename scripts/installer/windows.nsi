; An installer for one user, so that no administrator is needed. build.py defines VERSION, BUNDLE, ICON and OUT.
Target amd64-unicode
SetCompressor /SOLID lzma
!include MUI2.nsh
!include FileFunc.nsh
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Thetascope"
!define TYPE "Thetascope.Project"
Name "Thetascope ${VERSION}"
OutFile "${OUT}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\Thetascope"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\thetascope.exe"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows refuses to delete a program that is running, and then its libraries must stay too.
!macro RemoveProgram
  ${Do}
    ClearErrors
    Delete "$INSTDIR\thetascope.exe"
    ${IfNot} ${FileExists} "$INSTDIR\thetascope.exe"
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL "Close Thetascope, and then try again." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
  ${If} ${FileExists} "$INSTDIR\thetascope-fit.exe"
    RMDir /r "$INSTDIR\_internal"
    Delete "$INSTDIR\thetascope-fit.exe"
  ${EndIf}
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath $INSTDIR
  File /r "${BUNDLE}"
  DetailPrint "Preparing for this computer's processor"
  nsExec::Exec '"$INSTDIR\thetascope-fit.exe" --warm-up'
  CreateShortcut "$SMPROGRAMS\Thetascope.lnk" "$INSTDIR\thetascope.exe"
  WriteRegStr HKCU "Software\Classes\.thetascope" "" "${TYPE}"
  WriteRegStr HKCU "Software\Classes\${TYPE}" "" "Thetascope project"
  WriteRegStr HKCU "Software\Classes\${TYPE}\DefaultIcon" "" "$INSTDIR\thetascope.exe,0"
  WriteRegStr HKCU "Software\Classes\${TYPE}\shell\open\command" "" '"$INSTDIR\thetascope.exe" "%1"'
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${UNINSTALL}" DisplayName Thetascope
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "$INSTDIR\thetascope.exe"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
  ${RefreshShellIcons}
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\Thetascope.lnk"
  DeleteRegKey HKCU "Software\Classes\.thetascope"
  DeleteRegKey HKCU "Software\Classes\${TYPE}"
  DeleteRegKey HKCU "Software\Thetascope"
  DeleteRegKey HKCU "${UNINSTALL}"
  ${un.RefreshShellIcons}
SectionEnd
