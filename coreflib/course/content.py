"""The way to the lessons' own code, which lies beside the notebooks and not in the library.

`exercises/checks/` is imported as `coreflib.course.content.checks`, and `notebooks/studies/` as
`coreflib.course.content.studies`. The names are the same in a checkout, in an installed wheel and
in a worker process, and no folder of a student's can shadow them.
"""

from coreflib.files import bundled

__path__ = [str(bundled("exercises")), str(bundled("notebooks"))]
