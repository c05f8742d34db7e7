"""From a request to results: the registry, data sets, presets and the calculation itself."""
