#pragma once
struct Shared {};
