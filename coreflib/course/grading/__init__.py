"""What `coreflib grade` does. It runs students' code with your rights, and is no sandbox.

| Module | Job |
|---|---|
| `submissions` | Find whose files are in a folder; open zips; copy files for a run |
| `notebooks` | Read a notebook, and tell which exercises it answers |
| `running` | Run it a statement at a time, and look at each answer |
| `kernels` | Start a fresh kernel, and hold it to its limits |
| `examiner` | Inside the kernel: put an answer to its check; watch the notebook |
| `marking` | Join these steps, and give the marks |
| `written` | Gather the written answers; keep the marks that they were given |
| `reports` | Write the files |
"""
