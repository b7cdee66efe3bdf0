#pragma once
#include "api.h"
using api::put;
