//! Starts the program that answers a sheet.
