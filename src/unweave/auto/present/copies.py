"""Keep each fact once, where it is most surely found."""

from unweave.auto.roles import Role, Scope


def drop_copies(scope: Scope) -> None:
    kept: list[Role] = []
    for role in sorted(
        scope.roles, key=lambda role: (-len(role.values), role.is_unseen, bool(role.attribute), role.cost)
    ):
        original = next((other for other in kept if _is_copy(role, other)), None)
        if original is None:
            kept.append(role)
        elif role.label:
            original.hints.append(role.label)
    scope.roles = [role for role in scope.roles if role in kept]


def _is_copy(role: Role, other: Role) -> bool:
    return all(other.values.get(index) == value for index, value in role.values.items())
