"""Two small games beside the main one: `pentaquest` and `apart`."""
