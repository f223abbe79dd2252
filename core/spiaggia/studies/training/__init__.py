"""Finding weights for `careful`: what `train`, `--adapt` and `audit` share."""
