-- One file on the disk, and the draft beside it that holds its unsaved edits.
local encoding = require("tickwood.files.encoding")
local http = require("tickwood.http")
local source = require("tickwood.files.source")

---@class tickwood.editor.File
---@field path string In full, with no link in it.
---@field folder string Ends in "/".
---@field name string
---@field package bytes? string As last read.
---@field package revision? string
local File = {}
File.__index = File

local MISSING = "missing"
local BYTE_ORDER_MARK = "\239\187\191"
local DRAFT_HEAD = "// Unsaved edits, kept by Tickwood's editor, of revision %s\n"
local DRAFT_PATTERN = "^" .. DRAFT_HEAD:format("(%S+)"):gsub("\n", "\r?\n") .. "(.*)$"

-- Below 2^45, so that each step is exact in a double.
local MODULUS = 35184372088777

local function revision_of(bytes)
  local hash = 0
  for index = 1, #bytes do
    hash = (hash * 251 + bytes:byte(index)) % MODULUS
  end
  return ("%d-%.0f"):format(#bytes, hash)
end

---The file need not exist, but its folder must.
---@param path string
---@return tickwood.editor.File? file
---@return string? reason
function File.at(path)
  local real = http.real_path(path)
  if not real then
    local directory = source.directory(path)
    local folder, reason = http.real_path(directory == "" and "." or directory)
    if not folder then
      return nil, reason
    end
    real = folder:gsub("/$", "") .. "/" .. path:sub(#directory + 1)
  end
  local folder, name = real:match("^(.*/)(.*)$")
  local file = setmetatable({ path = real, folder = folder, name = name }, File)
  return file, nil
end

---@return boolean
function File:exists()
  return http.real_path(self.path) ~= nil
end

---@return string? bytes
---@return string revision Names the contents, so that a change is known whatever the clock says.
---@return string? reason Why there are no bytes.
function File:read()
  local bytes, reason = source.read(self.path)
  if not bytes then
    return nil, MISSING, reason
  elseif bytes ~= self.bytes then
    self.bytes, self.revision = bytes, revision_of(bytes)
  end
  return bytes, self.revision
end

-- Since it was opened, a folder on the way may have been swapped for a link to somewhere else.
function File:is_in_place()
  local now = File.at(self.path)
  return now ~= nil and now.path == self.path
end

function File:put(path, text, replace)
  local done, reason = false, "its folder is gone, or a link now leads out of it"
  if self:is_in_place() then
    done, reason = http.write_file(path, text, replace)
  end
  if not done then
    error(("%s could not be written: %s"):format(path:sub(#self.folder + 1), reason), 0)
  end
end

---Raises if the file exists, or cannot be made.
---@param text string
function File:create(text)
  self:put(self.path, text, false)
end

---Writes all of the text, or raises and leaves the file as it was.
---@param text string
function File:write(text)
  local old = self:read()
  if not old or encoding.decode(old) ~= text then
    local mark = old and old:sub(1, #BYTE_ORDER_MARK) == BYTE_ORDER_MARK and BYTE_ORDER_MARK or ""
    self:put(self.path, mark .. text, true)
  end
end

-- It does not end in .json, so that a game that loads a whole folder never gets it.
function File:draft_path()
  return self.path .. ".draft"
end

---@return {base: string, text: string}?
function File:draft()
  local base, text = (source.read(self:draft_path()) or ""):match(DRAFT_PATTERN)
  return base and { base = base, text = text }
end

---Another's file that has the draft's name is not replaced.
---@param text string
---@param base string The revision that was edited.
function File:keep_draft(text, base)
  self:put(
    self:draft_path(),
    DRAFT_HEAD:format(base:match("^[%w-]+$") or MISSING) .. text,
    self:draft() ~= nil
  )
end

function File:drop_draft()
  if self:is_in_place() and self:draft() then
    os.remove(self:draft_path())
  end
end

return File
