"""ARFF, and KEEL's dialect of it."""

import re

import numpy as np
import pytest

from helpers.steps import InputError

KEEL = """@relation r
@attribute Class {positive, negative}
@attribute A real [0.0, 9.0]
@attribute B integer[1,4]
@attribute Sex {M, F}
@inputs A, Sex
@outputs Class
@data
positive, 1.5, 1, M
negative, <null>, 2, F
negative, 2.5, 3, <null>
positive, 3.5, 4, F
"""


def test_a_keel_file_declares_its_label_its_inputs_and_its_gaps(read):
    data = read(KEEL, label=None, positive="positive", gaps="keep")
    assert data.y.tolist() == [True, False, False, True]
    np.testing.assert_array_equal(data.arrays.X, [[1.5, 1], [np.nan, 0], [2.5, np.nan], [3.5, 0]])
    assert "Column 'B' is left out" in data.warnings[0]


@pytest.mark.parametrize(("name", "label"), [("Class", "Class"), ("Kind", "Sex")])
def test_an_arff_files_label_is_its_class_or_its_last_attribute(read, name, label):
    text = re.sub("@(in|out)puts.*\n", "", KEEL).replace("Class", name)
    positive = {"Class": "positive", "Sex": "M"}[label]
    assert read(text, label=None, positive=positive, gaps="keep").schema.label.name == label


def test_a_file_that_declares_no_label_needs_one(read):
    with pytest.raises(InputError, match=r"does not say which column to predict\. Set `label`"):
        read("x,churn\n1,yes\n2,no\n3,no\n", label=None)
