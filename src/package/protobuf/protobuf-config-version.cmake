# What importers use of protobuf is the same in all its versions, so any request is satisfied.
set(PACKAGE_VERSION_COMPATIBLE TRUE)
set(PACKAGE_VERSION_EXACT TRUE)
