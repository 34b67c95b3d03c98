import itertools

import pytest

from tests.gtfs.village import VILLAGE, contents, write_zip
from transit.gtfs.reading import read_feed
from transit.models.errors import FeedError


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Zips files, given as text or bytes, and reads them."""
    folder, numbers = tmp_path_factory.mktemp("feeds"), itertools.count()
    return lambda files, **options: read_feed(write_zip(folder / f"{next(numbers)}.zip", files), **options)


@pytest.fixture(scope="session")
def refusal(read):
    def message(files, **options):
        with pytest.raises(FeedError) as raised:
            read(files, **options)
        return str(raised.value)

    return message


@pytest.fixture(scope="session")
def clean(read):
    return contents(read(VILLAGE)[0])
