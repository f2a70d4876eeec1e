package dbms

import (
	"strings"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

func objectRoutines() []Routine {
	return []Routine{{
		Name:    "DBMS_CLOUD.LIST_OBJECTS",
		Params:  "credential_name?, location_uri",
		Summary: "Lists the objects below a folder, or those that match a pattern, by their names within the folder.",
		Columns: "OBJECT_NAME, BYTES NUMBER, CHECKSUM, CREATED TIMESTAMP, LAST_MODIFIED TIMESTAMP",
		Rows:    listObjects,
	}, {
		Name:    "DBMS_CLOUD.DELETE_OBJECT",
		Params:  "credential_name?, object_uri, force?",
		Summary: "Deletes one object. With force, it is no error if there is none.",
		Run:     deleteObject,
	}}
}

func (c *Call) location(param string) (objstore.Location, error) {
	_, keys, err := c.Keys()
	if err != nil {
		return objstore.Location{}, err
	}
	location, err := c.Objects.Locate(c.Text(param), keys)
	return location, c.blame(param, err)
}

func listObjects(c *Call) (rows []Row, err error) {
	const mostRows = 2_000_000 // They are all held at once.
	location, err := c.location("location_uri")
	if err != nil {
		return nil, err
	}
	for page, err := range location.Store.List(c.Ctx, objstore.Listing{Prefix: location.Prefix()}) {
		if err != nil {
			return nil, c.blame("location_uri", err)
		}
		for _, object := range page.Objects {
			name, below := strings.CutPrefix(object.Key, location.Root())
			if !below {
				name = name[strings.LastIndexByte(name, '/')+1:]
			}
			if location.Matches(object.Key) && name != "" {
				checksum := when(location.Store.Remote(), strings.Trim(object.Version, `"`))
				rows = append(rows, row(name, object.Size, checksum, nil, object.Modified))
			}
		}
		if len(rows) > mostRows {
			return nil, sqlerr.New(sqlerr.OutOfMemory, "%s has more than %d objects", location, mostRows).WithHint("List a folder within it.")
		}
	}
	return rows, nil
}

func deleteObject(c *Call) error {
	force, err := c.Bool("force", false)
	if err != nil {
		return err
	}
	location, err := c.location("object_uri")
	if err != nil {
		return err
	}
	if _, err = location.Store.Stat(c.Ctx, location.Key); err == nil {
		err = location.Store.Delete(c.Ctx, location.Key)
	} else if force && sqlerr.Is(err, sqlerr.ObjectNotFound) {
		return nil
	}
	return c.blame("object_uri", err)
}
