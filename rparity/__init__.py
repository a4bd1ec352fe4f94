"""R's statistical modelling in Python: R's numbers in R's layout, with no R installed.

The public names are listed in `__init__.pyi`, and each is imported when it is first used.
"""

import importlib
import sys

import lazy_loader

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# Two R functions share their name with a module. Importing a module binds its name here once, so get
# that over with. Then lazy_loader's own guard, a module class that joblib cannot pickle, is not needed.
sys.modules[__name__].__class__ = type(sys)
for _name in ("formula", "options"):
    importlib.import_module(f"{__name__}.{_name}")
    del globals()[_name]


def __getattr__(name: str) -> object:
    if name not in __all__:
        from rparity.lookalikes import unknown_name

        raise unknown_name(name, __all__, sys._getframe(1))
    value = globals()[name] = _load(name)
    return value
