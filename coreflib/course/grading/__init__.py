"""What `coreflib grade` does. It runs students' code with your rights, and is no sandbox.

| Module | Job |
|---|---|
| `submissions` | Find whose notebooks are in a folder |
| `notebooks` | Read one, as cells and as statements |
| `assignments` | Tell which exercises it should answer |
| `planning`, `names` | Choose what to run, and where to look at each answer |
| `running`, `kernels` | Run that in a fresh kernel, within limits |
| `examiner` | Inside the kernel, put an answer to the installed check |
| `marking` | Join these steps, and give the marks |
| `written`, `reports` | Gather the written answers; write the files |
"""
