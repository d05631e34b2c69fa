"""Key exchange in process, with `local()`, or on an isokex server, with `connect(address)`.

SIDH and SIKE are broken. Use the suite "x-wing" to protect anything.
"""

import pkgutil

# This brings Client, and a class for each operation and each result of the contract.
from ._generated.api import *  # noqa: F403
from ._key_files import load_key as load_key
from ._key_files import save_key as save_key
from ._local import LocalClient as LocalClient
from ._local import local as local
from ._operation import Operation as Operation
from ._remote import connect as connect
from ._study import Curve as Curve
from ._study import DegreeBatch as DegreeBatch
from ._study import Fp2 as Fp2
from ._study import Inspection as Inspection
from ._study import Parameters as Parameters
from ._study import Points as Points
from ._study import Step as Step
from ._values import IsokexError as IsokexError
from ._values import Key as Key
from ._values import KeyDerivation as KeyDerivation
from ._values import SealedKey as SealedKey

# Code that protoc generates from the contract is isokex.v1, and must stay importable beside us.
__path__ = pkgutil.extend_path(__path__, __name__)  # noqa: F405
