import inner;
int other()
{
#ifdef BUILDING_INNER
    return hidden();
#endif
    return built();
}
