check: routes-by-parcel
