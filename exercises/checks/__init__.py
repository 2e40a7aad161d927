"""One folder for each lesson. They are imported through `coreflib.course.content`."""
