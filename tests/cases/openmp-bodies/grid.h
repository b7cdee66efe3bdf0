#pragma once
inline int weight(int cell) { return cell; }
#pragma omp begin declare variant match(device = {kind(host)})
inline int lanes() { return 1; }
#pragma omp end declare variant
#pragma omp begin declare variant match(device = {kind(nohost)})
inline int lanes() { return weight(32); }
#pragma omp end declare variant
template <class Grid> void smooth(Grid &grid)
{
#pragma omp parallel for
    for (int i = 0; i < 4; i++)
        grid.touch(i);
}
