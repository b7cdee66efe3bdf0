struct pipe { int end; } *open_pipe(void);
int close_pipe(void)
{
    __auto_type one = open_pipe();
    typeof(*one) two = *one;
    return two.end;
}
