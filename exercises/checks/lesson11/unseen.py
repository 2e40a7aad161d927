"""Lesson 11's inputs for grading, which no notebook shows."""

from ..inputs import invented, some_entities, some_scores

GENERATORS = {
    "bins": invented(lambda r: (r.choices([0, 1], k=r.randint(2, 7)),)),
    "instances": invented(lambda r: (some_entities(r),)),
    "veto": invented(lambda r: (some_scores(r, r.randint(3, 6)),)),
}
