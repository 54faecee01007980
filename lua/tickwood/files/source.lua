-- Reads and parses files, and finds the ones that they include.
local encoding = require("tickwood.files.encoding")
local limits = require("tickwood.files.limits")
local optional = require("tickwood.base.optional")

local source = {}

---@class tickwood.Source
---@field name string its path, or what to call it in messages
---@field directory string where its includes are looked for: "", or a path that ends in "/"
---@field syntax "json"|"xml"
---@field data any
---@field is_small? boolean too short and shallow to pass a limit, unless a part is used twice

local CHUNK = 1024 * 1024

---In JSON of `from` bytes or more, a list or an object of `span` bytes is read only when it is needed.
source.unread = { from = 1024 * 1024, span = 512 }

---@param path string
---@return string
function source.directory(path)
  return path:match("^.*[/\\]") or ""
end

---One spelling for each path, so that a file is known when it is met again.
local function normalise(path)
  local parts = {}
  for part in path:gmatch("[^/\\]+") do
    if part == ".." and parts[1] and parts[#parts] ~= ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  return path:match("^[/\\]*"):gsub("\\", "/") .. table.concat(parts, "/")
end

---Returns a file's bytes, stopping once they are past the limit; or nil and the reason.
---@param path string
---@return string? bytes
---@return string? reason
function source.read(path)
  if not (io and io.open) then
    return nil, "this host has no io library; read the file yourself, and call bt.Parse"
  end
  local file, reason = io.open(path, "rb")
  if not file then
    return nil, (tostring(reason):gsub("^.*: ", ""))
  end
  -- One read where the size is known, since joining pieces takes the memory three times.
  local size = math.min(file:seek("end") or 0, limits.BYTES + 1)
  file:seek("set")
  local chunks, length = {}, 0
  repeat
    local chunk
    chunk, reason = file:read(length < size and size or CHUNK)
    chunks[#chunks + 1], length = chunk, length + #(chunk or "")
  until not chunk or length > limits.BYTES
  file:close()
  if reason then
    return nil, reason
  end
  return #chunks == 1 and chunks[1] or table.concat(chunks)
end

---Returns the syntax, the data and how deep that nests; or nil, a message, and perhaps a line and a column.
local function parse(load, name, bytes)
  if #bytes > limits.BYTES then
    return nil, "the file is larger than the limit of 64 MiB"
  end
  local text = encoding.decode(bytes)
  if not text then
    return nil, "the file is neither UTF-8 nor whole UTF-16; save it as UTF-8"
  end
  local first = text:match("%S")
  local syntax = first == "<" and "xml" or text:find("^%s*[{[/]") and "json"
  if not first then
    return nil, "the file is empty"
  elseif text:find("^version https://git%-lfs") then
    return nil, "this is a Git LFS pointer, not the tree; run git lfs pull"
  elseif not syntax then
    return nil, "this is not a tree file: it is neither JSON nor XML"
  end
  local library, missing = optional.try("tickwood." .. syntax)
  if not library then
    return nil, missing
  end
  local span = load.may_leave_unread and #text >= source.unread.from and source.unread.span or nil
  load.has_unread = load.has_unread or span and syntax == "json"
  local data, message, line, column = (library.read or library.parse)(text, span, name)
  if message == nil then
    return syntax, (syntax == "xml" or type(data) == "table") and data or {}, line
  elseif message:find("nested too deeply") then
    return nil, limits.TOO_DEEP, line
  elseif syntax == "xml" and encoding.stray_line(text) == line then
    message = "the text is not UTF-8; save the file as UTF-8"
  end
  return nil, ("invalid %s: %s"):format(syntax:upper(), message), line, column
end

---Parses a file's bytes. If it cannot, it adds the problem and returns nil.
---@param load tickwood.Load
---@param name string
---@param directory string
---@param bytes string
---@return tickwood.Source?
function source.parse(load, name, directory, bytes)
  local syntax, data, number, column = parse(load, name, bytes)
  if not syntax then
    load.problems:add(table.concat({ name, number, column }, ":"), "%s", data)
    return nil
  end
  -- An element may stand for two nodes, one around the other, and takes at least four bytes.
  local is_small = #bytes <= limits.NODES and 2 * number <= limits.DEPTH
  return { name = name, directory = directory, syntax = syntax, data = data, is_small = is_small }
end

---Where an included path may be, the likeliest first.
local function candidates(path, directories)
  path = path:gsub("\\", "/")
  local on_windows = path:find("^%a:/") or path:find("^//")
  local found = { (on_windows or path:find("^/")) and path or nil }
  if found[1] and not on_windows then
    return found
  end
  -- A full path from a designer's Windows machine ends with the path in the project.
  local tail = path
  while tail and #found < limits.DEPTH do
    for _, directory in ipairs(directories) do
      found[#found + 1] = normalise(directory .. tail)
      found[#found + 1] = directory .. tail
    end
    tail = on_windows and tail:match("/+(.+)")
  end
  return found
end

---Notes a file as read, and as the one whose includes are being followed.
---@param load tickwood.Load
---@param path string
function source.begin(load, path)
  load.files[#load.files + 1] = path
  load.including[1] = normalise(path)
end

---Finds and parses an included file, reading it only once, and calls `visit` with it and with
---whether it is new. Returns what `visit` does; or adds a problem and returns nil.
---@param load tickwood.Load
---@param place tickwood.Place where it is included
---@param path string
---@param directories string[] where to look
---@param visit fun(file: tickwood.Source, is_new: boolean): any
---@return any
function source.include(load, place, path, directories, visit)
  local including, paths, reason = load.including, candidates(path, directories), nil
  for _, candidate in ipairs(paths) do
    local key = normalise(candidate)
    for index, open in ipairs(including) do
      if open == key then
        local cycle = table.concat(including, " -> ", index) .. " -> " .. key
        load.problems:fatal(place, "includes form a cycle (%s); remove one of them", cycle)
      end
    end
    if #including > limits.DEPTH then
      load.problems:fatal(place, "includes are nested deeper than the limit of 256")
    end
    local is_new = load.sources[key] == nil
    if is_new then
      local bytes, why = load.read(candidate)
      reason = reason or why
      if bytes then
        load.files[#load.files + 1] = candidate
        load.sources[key] = source.parse(load, candidate, source.directory(candidate), bytes)
          or false
      end
    end
    if load.sources[key] ~= nil then
      including[#including + 1] = key
      local result = load.sources[key] and visit(load.sources[key], is_new)
      including[#including] = nil
      return result or nil
    end
  end
  load.problems:add(place, 'cannot read the included file "%s" (%s: %s)', path, paths[1], reason)
  return nil
end

return source
