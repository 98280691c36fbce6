"""One file for each page. A page only translates; the library decides."""
