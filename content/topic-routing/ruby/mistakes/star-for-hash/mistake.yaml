check: asset-changes
