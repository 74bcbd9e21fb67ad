# One SLURM job with one GPU for each run. Add hydra.launcher.partition=NAME as your cluster needs.
defaults:
  - submitit_slurm
  - _self_
gres: gpu:1
cpus_per_task: 8
mem_gb: 32
timeout_min: 120
array_parallelism: 16
