"""The marking page: a web server for one instructor, on their own machine."""
