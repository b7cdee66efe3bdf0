set(FLAGS "${FLAGS} -Wl,--require-defined=required")
