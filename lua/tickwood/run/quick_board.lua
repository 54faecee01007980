-- On LuaJIT, `bb.key` goes through the FFI, so that the code around it stays compiled. Whatever is
-- not plain goes on to the C metamethods by a tail call, which leaves errors at the user's line.
local core = require("tickwood.core")

-- As in binding/quick_board.c.
local NIL, FALSE, TRUE, IN_C, LONGEST_STRING = 1, 2, 3, 4, 64

-- A game that makes keys up as it goes must not fill the memory with them.
local MOST_KEYS = 4096

---@param ffi table
return function(ffi)
  local kit, methods, type = core.board_kit(), core.Blackboard, type
  local index, assign, objects = kit.metatable.__index, kit.metatable.__newindex, kit.objects
  local function bind(name, result, more)
    local signature = "%s (*)(const void *, const char *, uint32_t, uint32_t%s)"
    return ffi.cast(signature:format(result, more), kit[name])
  end
  local read_number, read_other =
    bind("read_number", "double", ""), bind("read_other", "double", ", char *")
  local write_number = bind("write_number", "bool", ", double")
  local write_other = bind("write_other", "bool", ", const char *, uint32_t")
  local text, to_string = ffi.new("char[?]", LONGEST_STRING), ffi.string
  local hashes, count = {}, 0

  -- Every method begins with a capital.
  local function learn(key)
    if type(key) ~= "string" or #key > LONGEST_STRING or key:find("^[A-Z]") then
      return
    elseif count == MOST_KEYS then
      hashes, count = {}, 0
    end
    hashes[key], count = kit.hash(key), count + 1
  end

  function kit.metatable.__index(board, key)
    local hash = hashes[key]
    if not hash then
      if methods[key] then
        return methods[key]
      end
      learn(key)
      return index(board, key)
    end
    local number = read_number(board, key, #key, hash)
    if number == number then
      return number
    end
    local other = read_other(board, key, #key, hash, text)
    if other > IN_C then
      return objects[other]
    elseif other <= 0 then
      return to_string(text, -other)
    elseif other == IN_C then
      return index(board, key)
    elseif other ~= NIL then
      return other == TRUE
    end
    return nil
  end

  function kit.metatable.__newindex(board, key, value)
    local hash, kind, written = hashes[key], type(value), false
    if not hash then
      learn(key)
    elseif kind == "number" then
      written = write_number(board, key, #key, hash, value)
    elseif kind == "string" then
      written = #value <= LONGEST_STRING and write_other(board, key, #key, hash, value, #value)
    elseif kind == "boolean" or kind == "nil" then
      written =
        write_other(board, key, #key, hash, nil, value and TRUE or value == nil and NIL or FALSE)
    end
    if not written then
      return assign(board, key, value)
    end
  end
end
