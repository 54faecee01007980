-- Compiles what is typed, with the liberties that let a script be pasted at a prompt.
local statement = {}

local function compile(text)
  return load(text, "=stdin", "t")
end

local function is_unfinished(message)
  return message:find("<eof>'?$") ~= nil
end

-- A global cannot be <const>.
local function as_global(text)
  local rest = text:match("^%s*local%s(.*)")
  if not rest then
    return text
  end
  local names, values = rest:match("^([%w_%s,<>]*)(=.*)$")
  return names and names:gsub("<%s*const%s*>", "") .. values or rest
end

---A `local` at the start makes a global, since a local would end with its statement. Text that
---begins with a colon carries on the chain of calls in the statement before.
---@param text string
---@param subject? string What the statement before set: a variable, or "_" for its value.
---@return function? chunk
---@return string? detail With a chunk, its subject; without one, the error.
---@return boolean? unfinished Whether more lines could complete it.
function statement.compile(text, subject)
  if subject and text:find("^%s*:[^:]") then
    text = (subject == "_" and "_" or subject .. " = " .. subject) .. text
  end
  local chunk, as_value = compile("return " .. text)
  if chunk then
    -- A blank line or a comment does not break a chain.
    local is_empty = compile("return 0 " .. text .. "\n+ 0") and not text:find("^%s*%-[^-]")
    -- A tail call would take the typed line out of the stack, where errors look for it.
    chunk = compile("return (function(...) return ... end)(" .. text .. "\n)") or chunk
    return chunk, is_empty and subject or "_"
  end

  local global = as_global(text)
  local message
  chunk, message = compile(global)
  if not chunk and global ~= text then
    chunk, message = compile(text)
  end
  if chunk then
    return chunk, global:match("^%s*([%a_][%w_.]*)%s*=")
  end
  return nil, message, is_unfinished(message) or is_unfinished(as_value)
end

return statement
