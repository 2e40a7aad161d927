"""What `coreflib grade` does. It runs students' code with your rights, and is no sandbox.

| Module | Job |
|---|---|
| `submissions`, `uploads` | Find whose files are in a folder; open zips; copy files for a run |
| `notebooks` | Read a notebook, as cells and as statements |
| `assignments` | Tell which exercises were set, and which it answers |
| `planning`, `names` | Choose what to run, and where to look at each answer |
| `running`, `kernels` | Run that in a fresh kernel, within limits |
| `examiner`, `guards` | Inside the kernel: put an answer to its check; watch the notebook |
| `marking` | Join these steps, and give the marks |
| `written`, `regrading` | Gather the written answers; keep the marks that they were given |
| `reports` | Write the files |
"""
