"""The search for a subdivision on which the kernel's Taylor models show a sign.

It forecasts those models in doubles, for many boxes at once, so that the kernel's exact arithmetic
is spent only on the boxes that it will close.
"""
