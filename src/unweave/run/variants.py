"""Groups of samples that look unlike and still are one template.

An extra wrapper element or a new build of hashed classes changes every slot of a page, so shapes can mislead. What has
been learned from them is the better evidence.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean

from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.schema import main_list
from unweave.run.grouping import Group, are_related, of_another_template
from unweave.wrapper import examine, is_empty_list

_ASKED_PAGES = 3
# Lists and articles of one site share a heading and perhaps a list of teasers, which is less than this.
_SHARED_FIELDS = 0.5
# "Nothing was found" may come with a line of advice.
_NOTICE_SLOTS = 2


def sort_variants(
    groups: Sequence[Group], templates: Mapping[Group, Template]
) -> tuple[dict[Group, list[Group]], list[Group]]:
    """The groups that have variants, each with those, and the groups that have no template and are no variant."""
    guests_of: dict[Group, list[Group]] = {}
    unmatched = []
    for group in sorted(groups, key=lambda group: group not in templates):
        if host := next((host for host in guests_of if _is_variant(group, host, templates)), None):
            guests_of[host].append(group)
        elif group in templates:
            guests_of[group] = []
        else:
            unmatched.append(group)
    return {host: guests for host, guests in guests_of.items() if guests}, unmatched


def lacks_only_records(template: Template, own: Group, group: Group) -> bool:
    """Whether the pages of `group` are those of `template`, learned from `own`, with an empty list."""
    if not are_related(own, group) or len(group.slot_counts().keys() - own.slot_counts().keys()) > _NOTICE_SLOTS:
        return False
    return all(is_empty_list(template, page, template.extract(page)[0] or {}) for page in _asked(group))


def _is_variant(guest: Group, host: Group, templates: Mapping[Group, Template]) -> bool:
    if not are_related(guest, host) or not _reads(templates[host], guest):
        return False
    if of_another_template(sorted(guest.samples + host.samples)):
        return False
    # An article may end in the very cards of a list page, so the rules of a list prove nothing alone.
    return _reads(templates[guest], host) if guest in templates else not main_list(templates[host].fields)


def _reads(template: Template, group: Group) -> bool:
    """Whether the rules of `template` find most of what its own samples had on the pages of `group`."""
    return fmean(_share_found(template, document) for document in _asked(group)) > _SHARED_FIELDS


def _asked(group: Group) -> list[Document]:
    return [Document(sample.page) for sample in group.samples[:_ASKED_PAGES]]


def _share_found(template: Template, document: Document) -> float:
    """Of the page's own fields, so that a list counts once however many fields its records have."""
    data = template.extract(document)[0] or {}
    violated = {violation.path for violation in examine(template.fields, data).violations}
    found = sum(field.filled for field in template.fields if data.get(field.name) and (field.name,) not in violated)
    return found / (sum(field.filled for field in template.fields) or 1)
