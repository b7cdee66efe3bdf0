#pragma once
struct Grid { int cells; float *data; };
int blocks_for(int n);
int on_host(int n);
int spare(int n);
