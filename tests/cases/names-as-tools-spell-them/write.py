print("""void g(void) {
    generated();
}""")
print("about in_prose and more")
