"""The link's cost, measured beside DistilBERT, DeepSC and the parse in one run."""
