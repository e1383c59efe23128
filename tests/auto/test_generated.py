"""On a generated site, the data that went in comes back out. UNWEAVE_TEST_SEEDS sets the number of sites."""

import os

import pytest
from auto.random_sites import RandomSite
from auto.weaving import check

SEEDS = range(int(os.environ.get("UNWEAVE_TEST_SEEDS", "20")))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_data_comes_back_with_its_nesting_on_unseen_pages(seed):
    check(RandomSite(seed))
