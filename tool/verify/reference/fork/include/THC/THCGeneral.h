#pragma once

#include <THC/THCReference.h>
