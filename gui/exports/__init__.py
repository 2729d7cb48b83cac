"""Pictures of the plots, and the commands that export them and everything else."""
