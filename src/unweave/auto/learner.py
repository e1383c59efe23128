"""Learning without labels: discover, locate, present."""

from unweave.auto.discover import discover
from unweave.auto.locate import locate
from unweave.auto.present.copies import drop_copies
from unweave.auto.present.cutting import cut_roles
from unweave.auto.present.fields import fields_of
from unweave.auto.present.furniture import drop_furniture, drop_rare
from unweave.auto.present.headers import read_headers
from unweave.auto.present.manuals import read_manual
from unweave.auto.present.tidying import drop_constants, drop_empty_lists, unwrap_lists
from unweave.auto.roles import Scope
from unweave.auto.template import AutoTemplate
from unweave.core.errors import LearnError
from unweave.core.method import Learned, Lesson
from unweave.core.wording import counted


def learn_unlabelled(lesson: Lesson) -> Learned:
    pages = discover(lesson.documents)
    drop_constants(pages)
    read_manual(pages, lesson.all_fields)
    left_out = 0
    if not lesson.all_fields:
        before = _field_count(pages)
        drop_furniture(pages)
        left_out += before - _field_count(pages)
    locate(pages)
    for scope in pages.nested():
        read_headers(scope)
        cut_roles(scope)
    drop_constants(pages)
    if not lesson.all_fields:
        before = _field_count(pages)
        for scope in pages.nested():
            drop_rare(scope)
            drop_copies(scope)
        drop_empty_lists(pages)
        unwrap_lists(pages)
        left_out += before - _field_count(pages)
    if len(lesson.documents) == 1 and not pages.lists:
        raise LearnError("One page is enough only if it holds a list. Give two or more pages of one kind, or examples.")
    notes = [f"Left out {counted(left_out, 'field')} of page furniture and copies; --all keeps them."]
    return Learned(AutoTemplate(fields=fields_of(pages)), notes if left_out else [])


def _field_count(pages: Scope) -> int:
    return sum(len(scope.roles) for scope in pages.nested())
