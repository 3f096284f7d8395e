"""What every layer uses: value types, errors, time, field paths and the cached reader."""
