"""Learning reads only a sample of a very long list, and loses nothing by it."""

import pytest
from auto.weaving import Fake, framed

import unweave

RECORDS = {
    "items": '<li class="book"><h3>{title}</h3><span class="price">{price}</span>{note}</li>',
    "siblings": '<h3>{title}</h3><p class="price">{price}</p><p class="more">In stock {note}</p>',
}


@pytest.mark.parametrize("markup", RECORDS.values(), ids=RECORDS)
def test_every_record_and_a_rare_part_in_the_middle_are_read(markup):
    fake = Fake(0)
    books = fake.records(3000, 3000, title=fake.title, price=fake.price)
    notes = {number: f"Signed by {fake.person()}" for number in (1290, 1291, 1293)}
    items = (
        markup.format(**book, note=f'<b class="signed">{notes[number]}</b>' if number in notes else "")
        for number, book in enumerate(books)
    )
    page = framed(f"<div>{''.join(items)}</div>")
    data = unweave.learn([page], all_fields=True).extract(page)
    [records] = [value for value in data.values() if isinstance(value, list) and len(value) == len(books)]
    columns = [[record[key] for record in records] for key in records[0]]
    assert [book["title"] for book in books] in columns and [book["price"] for book in books] in columns
    assert any(column[1290] and notes[1290].endswith(column[1290]) for column in columns)
