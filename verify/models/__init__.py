"""What claims range over: function classes, data sets and matrices."""
