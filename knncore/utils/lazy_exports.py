"""Names that a package exports without importing their modules until first use (PEP 562)."""

from collections.abc import Callable, Mapping
from importlib import import_module


def create_lazy_getattr(package: str, modules: Mapping[str, str]) -> Callable[[str], object]:
    """A `__getattr__` for `package`. `modules` maps each exported name to the submodule that defines it."""

    def get_attribute(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{modules[name]}"), name)

    return get_attribute
