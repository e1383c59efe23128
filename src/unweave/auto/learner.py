"""Learning without labels: discover, locate, present."""

from unweave.auto.discover import discover
from unweave.auto.locate import locate
from unweave.auto.present.copies import drop_copies
from unweave.auto.present.cutting import cut_roles
from unweave.auto.present.fields import fields_of
from unweave.auto.present.tidying import drop_constants
from unweave.auto.present.furniture import drop_furniture, drop_rare
from unweave.auto.present.headers import read_headers
from unweave.auto.template import AutoTemplate
from unweave.core.method import Learned, Lesson


def learn_unlabelled(lesson: Lesson) -> Learned:
    pages = discover(lesson.documents)
    drop_constants(pages)
    if not lesson.all_fields:
        drop_furniture(pages)
    locate(pages)
    for scope in pages.nested():
        read_headers(scope)
        cut_roles(scope)
        if not lesson.all_fields:
            drop_rare(scope)
    drop_constants(pages)
    for scope in pages.nested():
        drop_copies(scope)
    return Learned(AutoTemplate(fields=fields_of(pages)))
