"""What the models that are built on a map share."""

from collections.abc import Mapping
from typing import Any, ClassVar

from torchtext_som.models.base import Model
from torchtext_som.models.som.model import SOM


class HoldsSOM(Model):
    """The option `som` only gives the options, except the device. The trained map is `som_`."""

    default_parts: ClassVar[Mapping[str, type]] = {"som": SOM}
    som: Any
    som_: SOM

    @property
    def n_features_in_(self) -> int:
        self._require_fitted()
        return self.som_.n_features_in_

    def _new_map(self) -> SOM:
        self.som_ = (self.som or SOM()).fresh(device=None).to(self._first_buffer.device)
        self.som_.check_options()
        return self.som_

    def _load_from_state_dict(self, *args: Any) -> None:
        self._new_map()
        super()._load_from_state_dict(*args)
