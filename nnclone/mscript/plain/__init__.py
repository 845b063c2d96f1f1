"""The implementation of `nnclone.matlab`: the script library adapted to plain arrays."""
