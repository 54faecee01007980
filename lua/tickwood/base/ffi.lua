-- `available` is LuaJIT's FFI. It is false if that is missing, or if its calls would be interpreted,
-- which is slower than the C API.
if not (jit and jit.status and jit.status()) then
  return { available = false }
end
local found, ffi = pcall(require, "ffi")
return { available = found and type(ffi) == "table" and ffi }
