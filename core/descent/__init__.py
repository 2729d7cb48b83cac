"""From an Objective to a Run: the plan, the steps and the verdict."""
