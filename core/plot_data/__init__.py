"""The mathematics behind the plots."""
