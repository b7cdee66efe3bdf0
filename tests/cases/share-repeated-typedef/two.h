#pragma once
typedef unsigned ident;
